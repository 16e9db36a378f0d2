"""Database connections in the designer: their dialog, the table browser, and asking before a job uses one."""
