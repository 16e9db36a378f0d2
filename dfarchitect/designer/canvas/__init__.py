"""The canvas: a view of the job, and the only place that imports NodeGraphQt."""
