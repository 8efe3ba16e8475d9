"""Every command of the window, with a module for each menu. Where ELAN or Praat has a key, so do we."""
