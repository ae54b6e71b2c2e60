window.tomds = {
  summarized: null,

  // The form is compared, and not just watched, because a field may report its change after the summary was asked for.
  submit(...form) {
    this.summarized = JSON.stringify(form);
    this.compare(...form);
    return form;
  },
  compare(...form) {
    document.body.classList.toggle("form-changed", JSON.stringify(form) !== this.summarized);
  },
  reveal() {
    document.getElementById("answer").scrollIntoView({block: "nearest"});
  },
};

// Gradio's box takes a drop only while it is empty. Its file input adds to the list, but is gone during an upload.
function addFiles(files) {
  const input = document.querySelector("#files input[type=file]");
  if (!input) return setTimeout(addFiles, 100, files);
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", {bubbles: true}));
}

for (const type of ["dragover", "drop"]) addEventListener(type, event => {
  const isGradiosOwn = event.target.closest("#files button:has(input[type=file])");
  if (isGradiosOwn || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (type === "drop") addFiles([...event.dataTransfer.files]);
}, {capture: true});
