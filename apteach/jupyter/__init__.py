"""Integration with JupyterLab: the extension, and the kernel's half of saved work."""
