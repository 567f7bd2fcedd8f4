"""Running many tasks: on threads, on local processes or on a Dask cluster."""
