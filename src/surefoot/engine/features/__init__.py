"""What is built on a browser and its tabs. Features subscribe to the floors below, which do not know of them."""
