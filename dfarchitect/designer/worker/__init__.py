"""Work in other processes, so that the window never waits. Only `client` imports Qt."""
