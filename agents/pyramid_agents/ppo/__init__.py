"""SB3 zips name the class of their policy by its path, and those that users have saved name this one."""
