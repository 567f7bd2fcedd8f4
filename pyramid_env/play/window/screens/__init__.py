"""What fills the window: playing alone, playing against an agent, and watching."""
