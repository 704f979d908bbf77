"""Set statements side by side: what changed between two sets, and what clashes within one."""
