string STARTED=started
string HELD=held             # stopped or timed out; can still be reported
string SUCCEEDED=succeeded
string FAILED=failed
string ABORTED=aborted

std_msgs/Header header
uint64 trial_id
string kind
string reason
string bag
float64 time_limit           # seconds
