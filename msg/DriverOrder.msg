# From the recorder to every driver of its station. Each order first ends whatever motion was under way.
string HOLD=hold
string FOLLOW=follow     # obey that trial's policy; for trial 0, the first outside commander
string HOME=home
string ENABLE=enable
string DISABLE=disable
string RESET=reset

uint64 id                # the host's monotonic time in nanoseconds; a driver refuses an old order
string kind
uint64 trial_id
