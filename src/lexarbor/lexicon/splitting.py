def splitter(model):
    return lambda sense: [sense]
