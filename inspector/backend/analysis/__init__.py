"""What is wrong in a transcript: findings without a reference, and scores against one."""
