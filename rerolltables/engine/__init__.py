"""The mathematics. It computes on NumPy arrays, and knows nothing of files or of how tables are declared.

There is a folder for each subject, and the other files hold what the subjects share. From the rest of the package,
the engine imports only `notation`, for parsed rolls and effects, and `errors`.

Many functions take a `dtype`. It is `float` for the fast calculation, or `object` to run the same code in Python's
exact integers or fractions, which is usually done only when floats cannot decide a result.
"""
