"""What is stored about each photo: the model's result and the user's corrections."""
