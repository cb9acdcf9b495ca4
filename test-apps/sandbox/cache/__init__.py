"""A simulated dyld shared cache, built in the guest's memory from the system's images."""
