"""The theme, dialogs and widgets that several pages use."""
