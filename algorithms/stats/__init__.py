"""The statistics that several families of scheme share."""
