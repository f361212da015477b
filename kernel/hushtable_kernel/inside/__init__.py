"""What runs inside the kernel's process."""
