"""Stand-ins beneath the makers' libraries, built from their documents and source. None was checked against a device."""
