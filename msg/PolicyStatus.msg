# The policy's heartbeat.
std_msgs/Header header
string problem           # why it could not start a trial; empty if it could
uint64 last_considered   # from the token that its next trial will use
uint64 trial_id          # the newest trial that it took up
string held_because      # empty while it drives that trial
