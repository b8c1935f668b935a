# The station's context. Latched.
std_msgs/Header header
string model_id          # the model that made the token; no other may use it
uint64 revision          # grows with every change
float32[] token          # the sum of the trials' tokens
uint64[] trial_ids       # the trials in the sum
uint64 last_considered   # the newest reported trial that was looked at, even if refused
string refusal           # names each trial that the last change left out, and why

# The estimated shift in SI units, with standard deviations. Empty for a `paper` model.
string[] joint_names
float64[] bias
float64[] bias_std
float64[] offset
float64[] offset_std
