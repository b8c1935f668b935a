# What one trial measured by itself.
uint64 trial_id
float64 time             # seconds since 1970, when it was encoded; 0 if unknown
string outcome           # failed, succeeded or probed
string refusal           # why it was left out
string note              # of its report
string bag               # its folder; empty once that is deleted
bool in_context
float64 share            # of the context, from 0 to 1

# In SI units, in the order of the robot's joints. Empty for a `paper` model and for a trial that was not believed.
float64[] bias
float64[] offset
