"""Scripts that run inside a contestant's own Python, and put it on gpiozero's mock pins."""
