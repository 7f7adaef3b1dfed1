"""Pages, the HTTP API and the devices' WebSockets."""
