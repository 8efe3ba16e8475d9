"""The main window, and what stands around its pages: menus, header, banners and status bar."""
