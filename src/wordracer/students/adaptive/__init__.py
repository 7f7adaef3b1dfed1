"""The default student model: a prior learned from other children, updated by each answer."""
