# What a person beside the simulated robot would see. The policy and the encoder never subscribe.
std_msgs/Header header
uint64 scene             # grows with every reset
bool solved
float64 miss             # metres between the object and its goal
float64[] pose           # MuJoCo's qpos, then mocap_pos
