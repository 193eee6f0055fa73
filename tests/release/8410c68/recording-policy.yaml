extends: balanced
sampling: {max_samples: 4, panel: [openai/second], panel_samples: 1}
