"""Pictures, drawn in a worker process. Import a drawing library inside the function that the worker runs."""
