"""The searches. contract.py says what each backend does; backend.py picks one."""
