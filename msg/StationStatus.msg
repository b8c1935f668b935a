# The recorder's heartbeat. Latched.
string IDLE=idle
string STARTING=starting
string RUNNING=running
string HELD=held

std_msgs/Header header
string state
bool ready               # whether start_trial would be accepted
bool simulated           # whether a simulator publishes sim/scene
string model             # its file; empty under model:=none, when no policy or encoder runs
string[] drivers         # the station's own; none under driver:=external
string message
uint64 trial_id          # the newest trial; 0 before the first
uint64 last_failure      # the newest failure or probe; a start waits for its token
uint64 last_verdict      # the same, or a later success
