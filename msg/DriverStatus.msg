# A driver's heartbeat. The other drivers hold when it stops or shows trouble.
string OFF=off
string HELD=held
string FOLLOWING=following
string HOMING=homing

std_msgs/Header header
string name
string state
bool moving
string problem           # why it cannot move until an operator acts
uint64 order             # the newest order that it has dealt with
string halted_because    # why it refused that order, or broke it off
bool obstructed          # the workspace or a jam halted it, as a shift can bring about
