"""What stands between a request and the web: the guard, robots.txt, stored copies, the browser."""
