"""WordRacer's services and command line."""
