"""Engine values to and from protobuf."""
