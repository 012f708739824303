"""What is learned: each recipe joins networks and gives the losses of a batch."""
