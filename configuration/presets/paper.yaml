# The paper's model, trained from scratch. TomdsConfig's defaults are its sizes.
model:
  label_smoothing: 0.1
tokenizer:
  max_paragraphs: 30
  max_paragraph_tokens: 150
  model_max_length: 4502
generation:
  num_beams: 5
  length_penalty: 0.4
  max_length: 400
