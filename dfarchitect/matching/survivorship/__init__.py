"""Makes one record of each cluster. `survivors.survive` is the way in."""
