"""The operator's web page. It knows the station only as `Station` describes it."""
