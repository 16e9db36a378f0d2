"""Entries for cron and Task Scheduler that run a saved job. Nothing here installs one."""
