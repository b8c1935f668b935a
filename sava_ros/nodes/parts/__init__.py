"""What the nodes are built from. Each file beside this folder is a node, or starts them."""
