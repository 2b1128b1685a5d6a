"""The processes that run jobs, on this computer or on a cluster."""
