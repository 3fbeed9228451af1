"""New labels from unlabelled text: rules, an LLM annotator and active learning. See docs/annotation.md."""
