"""What a node is: the base class, ports, setting types and the registry."""
