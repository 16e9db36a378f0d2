"""The main window's menus and tool bar. Each command acts on the current tab."""
