string STARTED=started
string HELD=held             # stopped or timed out; can still be reported
string SUCCEEDED=succeeded
string FAILED=failed
string ABORTED=aborted

std_msgs/Header header
uint64 trial_id
string kind
string reason                # of a start: empty, "teleoperated", or the injected shift as JSON
string bag
float64 time_limit           # seconds
