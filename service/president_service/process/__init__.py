"""Starting and stopping: worker processes, the wiring of one worker, and the private Redis."""
