string STARTED=started
string HELD=held             # stopped or timed out; can still be reported
string SUCCEEDED=succeeded
string FAILED=failed
string PROBED=probed         # a probe that ran to its end
string ABORTED=aborted

std_msgs/Header header
uint64 trial_id
string kind
string reason                # of a start: empty, "teleoperated", "probe", or the injected shift as JSON
string bag
float64 time_limit           # seconds
