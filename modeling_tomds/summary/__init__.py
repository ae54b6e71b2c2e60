"""From a plan to a cited summary: quote, write, check and compare documents."""
