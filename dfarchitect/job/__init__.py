"""The job document: model, file format, variables and validation."""
